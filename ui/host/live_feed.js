// The feed component's module. It draws nothing, and hands each message to `frontend/src/host/live_class.ts`.
export default ({ data }) => {
  dispatchEvent(new CustomEvent("live-feed", { detail: data }));
};
