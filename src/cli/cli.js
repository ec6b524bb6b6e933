#!/usr/bin/env node
// For scripts that start the command by this path.
import "./cli.cjs";
