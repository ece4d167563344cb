from starke_symbolic.cli.main import main

main()
