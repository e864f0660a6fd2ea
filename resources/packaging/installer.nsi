; The Windows installer, for one user and without admin rights. installer.py compiles it, and defines APP (the built
; folder), FILE_LIST, VERSION, KILOBYTES and OUTPUT.

; Wine without its 32-bit half runs only a 64-bit installer. Debian's NSIS can make one, and NSIS for Windows cannot.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; so that bpsim-cli.exe, nearly a copy of bpsim.exe, costs nothing

!include LogicLib.nsh
!include MUI2.nsh
!include TextFunc.nsh
!include WinVer.nsh
!include x64.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\bpsim"
!define INSTALLED "installed-files.txt"
; bpsim/ui/desktop/windows.py uses the same three, so `bpsim shortcut` replaces them and makes no second set.
!define LINK "$SMPROGRAMS\bpsim.lnk"
!define SUFFIX "Software\Classes\.bpsim"
!define TYPE "bpsim.project"
!define TYPE_KEY "Software\Classes\${TYPE}"
!define OPEN_COMMAND '"$INSTDIR\bpsim.exe" "%1"'

Name "bpsim"
OutFile "${OUTPUT}"
BrandingText "bpsim ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
; Not $LOCALAPPDATA\bpsim, which holds the settings and autosaves.
InstallDir "$LOCALAPPDATA\Programs\bpsim"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "bpsim"
VIAddVersionKey /LANG=0 ProductVersion "${VERSION}"
VIAddVersionKey /LANG=0 FileDescription "bpsim setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

!define MUI_ICON "bpsim.ico"
!define MUI_UNICON "bpsim.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "installer.bmp"
!define MUI_WELCOMEFINISHPAGE_BITMAP_STRETCH AspectFitHeight
!define MUI_DIRECTORYPAGE_TEXT_TOP "$(Introduction)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE RequireWritableFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_TEXT_LARGE
!define MUI_FINISHPAGE_RUN "$INSTDIR\bpsim.exe"
!define MUI_FINISHPAGE_NOREBOOTSUPPORT
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; NSIS takes the language of Windows, and failing that the first.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!macro Text name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text Introduction \
  "bpsim is a simulator of backpropagation networks. It will be installed for you alone, and needs no administrator rights.$\n$\nAn earlier version is replaced. Your projects and settings stay." \
  "bpsim 是 BP 神经网络模拟器。它只为当前用户安装，不需要管理员权限。$\n$\n如果装有旧版本，旧版本将被替换，你的项目和设置都会保留。"
!insertmacro Text Finished \
  "bpsim is now in the Start menu, and its project files open with a double click.$\n$\nThe first start takes longer, as it compiles the engine." \
  "bpsim 已添加到“开始”菜单，双击项目文件即可打开。$\n$\n首次启动要编译计算引擎，会稍慢一些。"
!insertmacro Text WorkStays \
  "bpsim will be removed. Your projects, autosaves and settings stay, even those in this folder." \
  "即将卸载 bpsim。$\n你的项目、自动保存的内容和设置都会保留，存放在此文件夹中的也不例外。"
!insertmacro Text StillRunning \
  "bpsim is still running.$\n$\nSave your work and close all its windows, then choose Retry." \
  "bpsim 仍在运行。$\n$\n请先保存并关闭所有 bpsim 窗口，然后单击“重试”。"
!insertmacro Text NothingChanged \
  "bpsim is still running. Nothing has been changed." \
  "bpsim 仍在运行，未做任何更改。"
!insertmacro Text NotWritable \
  "Cannot write in $INSTDIR.$\n$\nChoose a folder of your own, such as $LOCALAPPDATA\Programs\bpsim." \
  "无法写入 $INSTDIR。$\n$\n请选择你自己的文件夹，例如 $LOCALAPPDATA\Programs\bpsim。"
!insertmacro Text OldWindows \
  "bpsim needs 64-bit Windows 10, version 1809 or later." \
  "bpsim 需要 64 位 Windows 10（1809 版）或更高版本。"
!insertmacro Text ProjectFile "bpsim project" "bpsim 项目"

; A running program's file cannot be opened for writing.
!macro RequireClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDCANCEL`
      Abort "$(NothingChanged)"
    ${EndIf}
  ${Loop}
!macroend

!macro RequireAppClosed folder
  !insertmacro RequireClosed "${folder}\bpsim.exe"
  !insertmacro RequireClosed "${folder}\bpsim-cli.exe"
!macroend

; Only what that installation listed. RMDir spares a folder that still holds something.
!macro RemoveFiles folder
  ClearErrors
  FileOpen $0 "${folder}\${INSTALLED}" r
  ${IfNot} ${Errors}
    ${Do}
      ClearErrors
      FileReadUTF16LE $0 $1
      ${IfThen} ${Errors} ${|} ${Break} ${|}
      ${TrimNewLines} $1 $1
      ${If} ${FileExists} "${folder}\$1\*.*"
        RMDir "${folder}\$1"
      ${Else}
        Delete "${folder}\$1"
      ${EndIf}
    ${Loop}
    FileClose $0
    Delete "${folder}\uninstall.exe"
    Delete "${folder}\${INSTALLED}"
    RMDir "${folder}"
  ${EndIf}
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} 17763
    MessageBox MB_OK|MB_ICONSTOP "$(OldWindows)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function RequireWritableFolder
  ClearErrors
  CreateDirectory "$INSTDIR"
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    MessageBox MB_OK|MB_ICONEXCLAMATION "$(NotWritable)" /SD IDOK
    Abort
  ${EndIf}
  SetDetailsPrint none
  Delete $0
  SetDetailsPrint both
FunctionEnd

Section
  Var /GLOBAL Earlier
  ReadRegStr $Earlier HKCU "${ENTRY}" InstallLocation
  ${IfThen} $Earlier == "" ${|} StrCpy $Earlier $INSTDIR ${|}
  Call RequireWritableFolder ; a silent installation has shown no page
  !insertmacro RequireAppClosed $Earlier
  !insertmacro RequireAppClosed $INSTDIR
  !insertmacro RemoveFiles $Earlier
  !insertmacro RemoveFiles $INSTDIR

  ; These come first, so that an installation that breaks off can be removed.
  SetOutPath "$INSTDIR"
  File "/oname=${INSTALLED}" "${FILE_LIST}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName "bpsim"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\bpsim.exe,0"
  WriteRegStr HKCU "${ENTRY}" Publisher "bpsim"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

  File /r "${APP}\*"

  SetOutPath "$PROFILE" ; the link's working folder
  CreateShortcut "${LINK}" "$INSTDIR\bpsim.exe"
  WriteRegStr HKCU "${TYPE_KEY}" "" "$(ProjectFile)"
  WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "$INSTDIR\bpsim.exe,0"
  WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '${OPEN_COMMAND}'
  WriteRegStr HKCU "${SUFFIX}" "" "${TYPE}"
  !insertmacro TellExplorer
SectionEnd

Section Uninstall
  !insertmacro RequireAppClosed $INSTDIR
  !insertmacro RemoveFiles $INSTDIR
  DeleteRegKey HKCU "${ENTRY}"

  ; Another copy of bpsim may have taken the link and the file type over.
  ReadRegStr $0 HKCU "${TYPE_KEY}\shell\open\command" ""
  ${If} $0 == '${OPEN_COMMAND}'
    Delete "${LINK}"
    DeleteRegKey HKCU "${TYPE_KEY}"
    ReadRegStr $0 HKCU "${SUFFIX}" ""
    ${If} $0 == "${TYPE}"
      DeleteRegValue HKCU "${SUFFIX}" ""
      DeleteRegKey /ifempty HKCU "${SUFFIX}"
    ${EndIf}
    !insertmacro TellExplorer
  ${EndIf}
SectionEnd
