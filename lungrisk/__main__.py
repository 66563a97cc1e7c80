from lungrisk.cli import main

raise SystemExit(main())
