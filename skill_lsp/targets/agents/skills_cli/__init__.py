"""The `skills` package on npm, which users run as `npx skills add`."""
