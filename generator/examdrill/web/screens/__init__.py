"""A module a group of screens, each with its `routes`. `web/app.py` lists them."""
