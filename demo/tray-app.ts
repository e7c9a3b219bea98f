import { runApp } from '../main/run-app.ts';
import { isolated } from './isolation.ts';

runApp(isolated);
