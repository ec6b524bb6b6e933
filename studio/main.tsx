import { render } from "preact";
import { App } from "./app.tsx";
import { connect } from "./state/api.ts";
import { Desk } from "./state/desk.ts";

connect().then(
  (status) => render(<App desk={new Desk(status)} />, document.body),
  (error: Error) => render(<p class="notice bad">{error.message} Then reload this page.</p>, document.body),
);
