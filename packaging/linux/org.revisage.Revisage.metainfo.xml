<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.revisage.Revisage</id>
  <name>Revisage</name>
  <summary>Remove watermarks and captions from video</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Revisage removes watermarks, captions and other things that hide part of a video, above all across
      faces. It fills each pixel from the most truthful source there is, and shows which one that was.
    </p>
    <p>
      An export keeps the source's timing, colour, sound, subtitles and chapters. Everything runs on your own
      computer.
    </p>
  </description>
  <launchable type="desktop-id">org.revisage.Revisage.desktop</launchable>
  <provides>
    <binary>revisage</binary>
    <mediatype>application/x-revisage-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
