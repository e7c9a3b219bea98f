#!/usr/bin/env node
import { profileFolder } from '../store/profile.ts';
import { runCommand } from './commands.ts';

void runCommand(profileFolder(), process.argv.slice(2));
