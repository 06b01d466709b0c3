# What a freedesktop.org desktop needs to list the program and open projects with it.
set(id org.revisage.Revisage)
install(FILES packaging/linux/${id}.desktop DESTINATION share/applications)
install(FILES packaging/linux/${id}.metainfo.xml DESTINATION share/metainfo)
install(FILES packaging/linux/${id}.xml DESTINATION share/mime/packages)
install(FILES resources/icons/revisage.svg DESTINATION share/icons/hicolor/scalable/apps RENAME ${id}.svg)
install(DIRECTORY docs/ DESTINATION share/doc/revisage)
