// The viewer's state, and the loop that shows it.

import { Board, isMarked, LEAD_IN } from "viewer/board.js";
import { CAMERAS, Camera } from "viewer/camera.js";
import { bindButtons, bindKeys, bindPointer } from "viewer/controls.js";
import { clockText, setText } from "viewer/dom.js";
import { EventList } from "viewer/events.js";
import { Match } from "viewer/match.js";
import { clamp } from "viewer/maths.js";
import { MindPanel } from "viewer/mind.js";
import { Scene } from "viewer/scene.js";
import { unpack } from "viewer/unpack.js";

const root = document.querySelector(".viewer");
const part = (name) => root.querySelector(`[data-part="${name}"]`);
const isAlone = root.classList.contains("alone");

const data = JSON.parse(part("data").textContent);
const match = new Match(data, await unpack(data));
const camera = new Camera(match);
const speeds = [...part("speed").options].map(({ value }) => Number(value));
const state = {
  time: 0,
  player: 0,
  isPlaying: false,
  speed: 1,
  showsRoofs: false,
  showsMind: true,
  ceiling: null,
};
let isFrameDue = false;
let shownAt = null;

const act = {
  set(changes) {
    Object.assign(state, changes);
    if (!isFrameDue) requestAnimationFrame(show);
    isFrameDue = true;
  },
  seek: (time) => act.set({ time: clamp(time, 0, match.seconds) }),
  choose: (who) => act.set({ player: (who + match.players.length) % match.players.length }),
  togglePlay: () =>
    act.set({ isPlaying: !state.isPlaying, time: state.time >= match.seconds ? 0 : state.time }),
  changeSpeed: (by) =>
    act.set({ speed: speeds[clamp(speeds.indexOf(state.speed) + by, 0, speeds.length - 1)] }),
  step(decisions) {
    act.set({ isPlaying: false });
    act.seek((Math.floor(state.time / match.decision + 1e-6) + decisions) * match.decision);
  },
  useCamera(kind) {
    camera.use(kind);
    act.set({});
  },
  showEvent({ time, actor }) {
    act.seek(time - LEAD_IN);
    act.choose(actor);
  },
  skip(way) {
    const ahead = ({ time }) =>
      way * (Math.max(time - LEAD_IN, 0) - state.time) > (way < 0 && state.isPlaying ? 1 : 0.01);
    const event = match.events.filter((one) => isMarked(one) && ahead(one)).at(way > 0 ? 0 : -1);
    if (event) act.showEvent(event);
  },
  async copyLink() {
    const time = Number((match.frameAt(state.time) * match.tick).toFixed(2));
    const cut = state.ceiling === null ? "" : `&cut=${state.ceiling}`;
    history.replaceState(
      null,
      "",
      `#t=${time}&player=${state.player + 1}&camera=${camera.kind}${camera.link}${cut}`,
    );
    const isCopied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    setText(part("link"), isCopied ? "Copied" : "In the address bar");
    setTimeout(() => setText(part("link"), "Link"), 2000);
  },
};

const scene = new Scene(match, part("canvas"), part("labels"), () => act.set({}));
const panels = [
  new Board(match, part, act),
  new EventList(match, part, act),
  new MindPanel(match, part("mind")),
];

function show(now) {
  isFrameDue = false;
  if (state.isPlaying) {
    const passed = Math.min((now - (shownAt ?? now)) / 1000, 0.5); // a hidden tab gets no frames
    const time = Math.min(state.time + passed * state.speed, match.seconds);
    act.set({ time, isPlaying: time < match.seconds });
  }
  shownAt = state.isPlaying ? now : null;
  // For scripts that check or photograph the page.
  root.shown = { ...state, camera: camera.kind, ...scene.draw(state, camera) };
  for (const panel of panels) panel.show(state);
  setText(part("play"), state.isPlaying ? "Pause" : "Play");
  setText(part("clock"), `${clockText(state.time)} / ${clockText(match.seconds)}`);
  part("scrub").value = state.time;
  part("speed").value = state.speed;
  part("roofs").checked = state.showsRoofs;
  part("senses").checked = state.showsMind;
  for (const button of part("cameras").children) button.ariaPressed = button.value === camera.kind;
  root.dataset.camera = camera.kind;
}

// Such as #t=12.5&player=2&camera=follow. What makes no sense is passed over.
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1) || data.opening);
  const [time, player] = [Number.parseFloat(link.get("t")), Number(link.get("player")) - 1];
  if (match.players[player]) act.choose(player);
  if (CAMERAS.includes(link.get("camera"))) act.useCamera(link.get("camera"));
  camera.follow(link);
  const cut = Number.parseFloat(link.get("cut"));
  part("cut").value = Number.isFinite(cut) ? cut : part("cut").max;
  act.set({ ceiling: part("cut").value === part("cut").max ? null : Number(part("cut").value) });
  if (Number.isNaN(time)) return;
  act.set({ isPlaying: false });
  act.seek(time);
  root.scrollIntoView();
}

Object.assign(part("scrub"), { max: match.seconds, step: match.tick });
Object.assign(part("cut"), { min: Math.floor(match.low[2]) + 24, max: Math.ceil(match.high[2]) + 96 });
setText(part("notice"), scene.scenery.gl ? "" : "This browser has no WebGL 2, so the map cannot be drawn.");
bindButtons(part, act);
bindKeys(isAlone ? document : root, part("help"), state, act);
bindPointer(part("canvas"), camera, () => act.set({}));
new ResizeObserver(() => act.set({})).observe(part("canvas"));
window.addEventListener("hashchange", followLink);
act.set({ isPlaying: isAlone && !matchMedia("(prefers-reduced-motion)").matches });
followLink();
