from condbench.cli import main

raise SystemExit(main())
