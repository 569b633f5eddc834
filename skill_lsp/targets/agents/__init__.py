"""One module for each agent. Outside `targets`, only the rules' manuals and examples name one."""
