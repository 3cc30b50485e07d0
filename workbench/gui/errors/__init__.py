"""The Errors pane: error tables, the tokens behind them, and the weight editor."""
