from wellworn.interfaces.cli.main import main

main()
