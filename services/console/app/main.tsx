import '@fontsource-variable/inter/wght.css';
import './styles/base.css';
import './styles/shell.css';
import './styles/controls.css';
import './styles/content.css';
import { render } from 'preact';
import { LocationProvider } from 'preact-iso';
import { App } from './shell/app.tsx';

// Links to the API and to files are left to the browser.
const VIEWS = /^(?!\/v1\/|\/\w+\.\w+$)/;

render(
  <LocationProvider scope={VIEWS}>
    <App />
  </LocationProvider>,
  document.getElementById('app')!,
);
