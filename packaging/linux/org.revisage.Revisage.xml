<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-revisage-project">
    <comment>Revisage project</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.revisage.Revisage"/>
    <glob pattern="*.revisage"/>
  </mime-type>
</mime-info>
