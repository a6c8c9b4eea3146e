// Import this file once, where the app starts in the browser.
import '@w3c/webmcp-polyfill/auto';
import './runtime.js';
import './tools';
import './resources';
