<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mandarin-tutor-assignment">
    <comment>Mandarin Tutor assignment</comment>
    <sub-class-of type="application/zip"/>
    <icon name="mandarin-tutor"/>
    <glob pattern="*.assignment"/>
  </mime-type>
  <mime-type type="application/x-mandarin-tutor-hand-in">
    <comment>Mandarin Tutor hand-in</comment>
    <sub-class-of type="application/zip"/>
    <icon name="mandarin-tutor"/>
    <glob pattern="*.handin"/>
  </mime-type>
  <mime-type type="application/x-mandarin-tutor-reply">
    <comment>Mandarin Tutor reply</comment>
    <sub-class-of type="application/zip"/>
    <icon name="mandarin-tutor"/>
    <glob pattern="*.reply"/>
  </mime-type>
</mime-info>
