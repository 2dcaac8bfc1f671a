// The component's module. It loads the bundle from static/ once, and retries a file until it arrives.
const loadFile = (tag, properties) =>
  new Promise(function append(resolve) {
    const element = Object.assign(document.createElement(tag), properties);
    element.onload = resolve;
    element.onerror = () => {
      element.remove();
      setTimeout(append, 1000, resolve);
    };
    document.head.append(element);
  });

const bundle = Promise.all([
  loadFile("script", { src: "app/static/player.js?v=BUNDLE_DIGEST" }),
  loadFile("link", { rel: "stylesheet", href: "app/static/player.css?v=BUNDLE_DIGEST" }),
]);

export default async (component) => {
  await bundle;
  return globalThis.player.mount(component);
};
