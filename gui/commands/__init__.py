"""Everything that the user can ask for. One table feeds the menus, the toolbar, the keys and the help."""
