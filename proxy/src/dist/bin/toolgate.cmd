@echo off
rem Runs Toolgate from a release archive.
setlocal DisableDelayedExpansion
for %%D in ("%~dp0..") do set "TG_HOME=%%~fD"

rem Only the PATH is searched, never the working directory.
set "TG_JAVA="
for %%J in (java.exe) do set "TG_JAVA=%%~$PATH:J"
if defined JAVA_HOME set "TG_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not exist "%TG_JAVA%" goto nojava

set "TG_KIND=short"
set "TG_CLASSES=%TG_HOME%\classes.jsa"
set TG_SHARE=-Xshare:auto
if "%~1"=="serve" set "TG_KIND=serve" & goto run
if exist "%TG_CLASSES%.tried" goto share
mkdir "%TG_CLASSES%.tried" 2>nul || goto share
"%TG_JAVA%" "@%TG_HOME%\jvm\common.options" "@%TG_HOME%\jvm\short.options" "-XX:ArchiveClassesAtExit=%TG_CLASSES%.part" -cp "%TG_HOME%\toolgate.jar" dev.toolgate.cli.ClassPreloader <nul >nul 2>&1 && move /y "%TG_CLASSES%.part" "%TG_CLASSES%" >nul 2>&1

:share
if exist "%TG_CLASSES%" set TG_SHARE="-XX:SharedArchiveFile=%TG_CLASSES%"

:run
"%TG_JAVA%" "@%TG_HOME%\jvm\common.options" "@%TG_HOME%\jvm\%TG_KIND%.options" %TG_SHARE% "-Dtoolgate.launcher=%TG_HOME%\bin\toolgate.cmd" %TOOLGATE_JAVA_OPTS% -jar "%TG_HOME%\toolgate.jar" %*
exit /b %ERRORLEVEL%

:nojava
echo toolgate: Java 17 or later is needed: put java on the PATH, or point JAVA_HOME at it 1>&2
exit /b 1
