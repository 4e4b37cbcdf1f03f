from wellworn.interfaces.hooks.main import main

main()
