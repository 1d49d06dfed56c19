#!/usr/bin/env node
import '../dist/apps/cli/bundle/main.js';
