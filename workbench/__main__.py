from workbench.cli.main import program

program()
