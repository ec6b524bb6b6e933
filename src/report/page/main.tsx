import "leaflet/dist/leaflet.css";
import "./style.css";
import { render } from "preact";
import { App } from "./app.tsx";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
render(<App report={data} />, document.getElementById("report") as HTMLElement);
