@echo off
rem The command line, on the Node that the package carries.
"%~dp0..\node\node.exe" "%~dp0..\app.asar.unpacked\dist\cli.cjs" %*
