import '../theme.css';
import './layout.css';
import './parts/parts.css';
import { render } from 'preact';
import { App } from './app.tsx';

render(<App />, document.body);
