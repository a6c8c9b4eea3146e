"""`add`: a tool for one operation of the app, in the style of its neighbours."""
