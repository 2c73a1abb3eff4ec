"""One module for each model: how it is built, fitted and written to models/."""
