from sdd.cli.main import main

main()
