!macro customUnInstall
  ; An update runs the uninstaller too, and must keep the login item.
  ${ifNot} ${isUpdated}
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "trackily-bridge"
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run" "trackily-bridge"
  ${endIf}
!macroend
