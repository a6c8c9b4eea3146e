from edge_sync.commands import main

main()
