// The places, on outlines that travel inside the page.
import { type CircleMarker, circleMarker, control, geoJSON, type LatLngTuple, Map as Leaflet } from "leaflet";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { feature, mesh } from "topojson-client";
import states from "us-atlas/states-10m.json?raw";
import world from "world-atlas/countries-50m.json?raw";
import type { Thing } from "../types.ts";
import { counted } from "./format.ts";
import type { Choice } from "./ranking.tsx";

const LARGEST_RADIUS = 20;
const MOST_LABELS = 14;
/** The first view holds the places that have this share of the mentions. */
const IN_VIEW = 0.9;

function drawOutlines(map: Leaflet): void {
  const [countries, usa] = [world, states].map((text) => JSON.parse(text));
  const land = feature(countries, countries.objects.countries) as unknown as GeoJSON.FeatureCollection<GeoJSON.Polygon>;
  for (const { geometry } of land.features) {
    const rings = geometry.type === "Polygon" ? geometry.coordinates : geometry.coordinates.flat();
    // A ring that crosses the antimeridian goes on past it, rather than back across the map.
    for (const ring of rings as GeoJSON.Position[][]) {
      const crosses = ring.some(([lon], at) => at > 0 && Math.abs(lon - ring[at - 1][0]) > 180);
      if (crosses && ring[0][1] > -60) for (const point of ring) if (point[0] < 0) point[0] += 360;
    }
  }
  const borders = mesh(usa, usa.objects.states, (a, b) => a !== b);
  geoJSON(land, { interactive: false, style: { className: "land" } }).addTo(map);
  geoJSON(borders, { interactive: false, style: { className: "border" } }).addTo(map);
}

/** Leaflet would take a string for HTML. */
function textElement(text: string): HTMLElement {
  return Object.assign(document.createElement("bdi"), { textContent: text });
}

/** Names the largest places in view whose labels do not collide. */
function label(map: Leaflet, markers: Map<Thing, CircleMarker>, chosen?: Thing): void {
  const labelled: { x: number; y: number; reach: number }[] = [];
  for (const [place, marker] of [...markers].sort(([a], [b]) => Number(b === chosen) - Number(a === chosen))) {
    const { x, y } = map.latLngToContainerPoint(marker.getLatLng());
    const reach = 3.5 * place.name.length + 4;
    const permanent =
      labelled.length < MOST_LABELS &&
      map.getBounds().contains(marker.getLatLng()) &&
      labelled.every((other) => Math.abs(other.y - y) > 16 || Math.abs(other.x - x) > reach + other.reach);
    if (permanent) labelled.push({ x, y, reach });
    const text = permanent ? place.name : `${place.name}: ${counted(place.mentions, "mention")}`;
    const look = permanent ? ({ permanent, direction: "center", className: "label" } as const) : {};
    marker.unbindTooltip().bindTooltip(textElement(text), look);
    marker.getElement()?.classList.toggle("chosen", place === chosen);
  }
}

/** `places` are in order of mentions, so the small circles lie on top. */
export function PlaceMap({ places, chosen, choose }: Choice & { places: Thing[] }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const drawn = useRef<{ map: Leaflet; markers: Map<Thing, CircleMarker> }>(null);
  useEffect(() => {
    const map = new Leaflet(box.current as HTMLElement, { zoomSnap: 0.25, minZoom: 0.5, maxZoom: 12 });
    map.attributionControl.setPrefix("Leaflet · GeoNames (CC BY 4.0) · Natural Earth");
    const position = ({ lat = 0, lon = 0 }: Thing): LatLngTuple => [lat, lon];
    let left = IN_VIEW * places.reduce((sum, { mentions }) => sum + mentions, 0);
    const main = places.filter(({ mentions }) => {
      left -= mentions;
      return left + mentions > 0;
    });
    map.fitBounds(main.map(position), { padding: [36, 36], maxZoom: 6 });
    control.scale({ imperial: false }).addTo(map);
    drawOutlines(map);
    const markers = new Map<Thing, CircleMarker>();
    for (const place of places) {
      const radius = Math.max(2.5, LARGEST_RADIUS * Math.sqrt(place.mentions / places[0].mentions));
      const marker = circleMarker(position(place), { radius, className: "place" });
      markers.set(place, marker.on("click", () => choose(place)).addTo(map));
    }
    drawn.current = { map, markers };
    return () => void map.remove();
  }, [places, choose]);
  useEffect(() => {
    if (!drawn.current) return;
    const { map, markers } = drawn.current;
    const relabel = (): void => label(map, markers, chosen);
    const at = chosen && markers.get(chosen)?.getLatLng();
    if (at && !map.getBounds().contains(at)) map.panTo(at);
    relabel();
    map.on("moveend", relabel);
    return () => void map.off("moveend", relabel);
  }, [chosen]);
  return <div ref={box} class="map" />;
}
