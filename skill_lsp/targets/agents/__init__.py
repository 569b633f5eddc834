"""One module for each agent. Nothing outside `targets` names one."""
