; For Inno Setup 6. It installs for the current user, so it needs no administrator.
[Setup]
AppId=mandarin-tutor
AppName=Mandarin Tutor
AppVersion={#Version}
DefaultDirName={localappdata}\Programs\Mandarin Tutor
DisableProgramGroupPage=yes
MinVersion=10.0.17763
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
#ifdef Quick
Compression=none
#endif
SourceDir=..\..
SetupIconFile=build\stage\icon.ico
UninstallDisplayIcon={app}\Mandarin Tutor.exe
OutputDir=dist
OutputBaseFilename=mandarin-tutor-{#Version}-setup

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\mandarin-tutor\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Mandarin Tutor"; Filename: "{app}\Mandarin Tutor.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.assignment"; ValueType: string; ValueData: "MandarinTutor.File"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.handin"; ValueType: string; ValueData: "MandarinTutor.File"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.reply"; ValueType: string; ValueData: "MandarinTutor.File"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\MandarinTutor.File"; ValueType: string; ValueData: "Mandarin Tutor file"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\MandarinTutor.File\DefaultIcon"; ValueType: string; ValueData: "{app}\Mandarin Tutor.exe,0"
Root: HKA; Subkey: "Software\Classes\MandarinTutor.File\shell\open\command"; ValueType: string; ValueData: """{app}\Mandarin Tutor.exe"" ""%1"""

[Run]
Filename: "{app}\Mandarin Tutor.exe"; Description: "Start Mandarin Tutor"; Flags: postinstall nowait skipifsilent
