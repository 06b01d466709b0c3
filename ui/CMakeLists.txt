# Pixel loops live in core. Here -O1 is as fast, and compiles in half the time.
add_compile_options(-O1)

revisage_module(common USES core_media PUBLIC Qt6::Widgets PRIVATE Qt6::Svg)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(ui_common look PREFIX / BASE ${resources} FILES ${icons} ${resources}/theme.qss)

revisage_module(document QT USES core_project ui_common)

revisage_module(workers QT USES ui_document)

revisage_module(session QT USES ui_workers PRIVATE Qt6::Multimedia)

revisage_module(tools QT USES ui_session)

revisage_module(viewer QT USES ui_tools)

revisage_module(timeline QT USES ui_session)

revisage_module(panels QT USES ui_session)

revisage_module(inspectors QT USES ui_session)

revisage_module(dialogs QT USES ui_session)

revisage_module(window QT USES ui_viewer ui_timeline ui_panels ui_inspectors ui_dialogs)
target_compile_definitions(ui_window PRIVATE REVISAGE_VERSION="${PROJECT_VERSION}")
