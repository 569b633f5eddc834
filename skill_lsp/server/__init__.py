"""The language server: one module for each feature. Nothing else knows LSP."""
