/** The URL and the history. Streamlit writes a change of the query, and follows a `popstate` event for the rest. */
import type { HistoryMode, Route } from "../protocol.ts";
import { HistoryRateLimiter } from "./limits.ts";

const HOME_PAGE = "descent";
const EMBED_KEYS = ["embed", "embed_options"];
/** Community Cloud frames the app under this path, which its public address does not have. */
const CLOUD_FRAME_PATH = "/~/+/";

type Url = Pick<Route, "page" | "query">;

/** Return the page that an absolute or relative URL names. */
export function getPageName(url: string): string {
  return url.split("?")[0]?.split("/").at(-1) || HOME_PAGE;
}

export function hasSameUrl(first: Url, second: Url): boolean {
  const normalise = (query: string) => String(new URLSearchParams(query));
  return first.page === second.page && normalise(first.query) === normalise(second.query);
}

/** Return the current query's parameters that are, or are not, Streamlit's embedding options. */
function filterQuery(isEmbedding: boolean): string {
  const parameters = location.search.slice(1).split("&");
  return parameters.filter((parameter) => EMBED_KEYS.includes(parameter.split("=")[0] ?? "") === isEmbedding).join("&");
}

function buildPath({ page, query }: Url): string {
  return `${location.pathname.replace(/[^/]*$/, "")}${page === HOME_PAGE ? "" : page}${query && "?"}${query}`;
}

export function buildPublicUrl(url: Url): string {
  return location.origin + buildPath(url).replace(CLOUD_FRAME_PATH, "/");
}

export function readLocation(): Route {
  const { typed_keys = null, data_digest = "" } = history.state ?? {};
  return { page: getPageName(location.pathname), query: filterQuery(false), typed_keys, data_digest };
}

export class Router {
  /** The route of the scene on screen. The location is ahead of it while a response is on its way. */
  route = readLocation();
  private readonly limiter = new HistoryRateLimiter();

  /** `onTraverse` is called after Back or Forward. */
  constructor(onTraverse: () => void) {
    addEventListener("popstate", (event) => {
      const isAnchorLink = location.hash && hasSameUrl(readLocation(), this.route);
      if (event.state === this || isAnchorLink) return;
      this.route = readLocation();
      onTraverse();
    });
  }

  /** Return the milliseconds until the browser would accept another change. */
  getDelay(): number {
    return this.limiter.getDelay(performance.now());
  }

  /** Make `route` the current history entry. Return whether Streamlit was told of a new URL. */
  commit(route: Route, mode: Exclude<HistoryMode, "keep">): boolean {
    const current = readLocation();
    const isUnchanged = hasSameUrl(route, this.route);
    const isAtUrl = hasSameUrl(route, current);
    const state = { typed_keys: route.typed_keys, data_digest: route.data_digest };
    const path = buildPath({ ...route, query: [filterQuery(true), route.query].filter(Boolean).join("&") });
    this.route = route;
    if (isAtUrl && !isUnchanged) this.limiter.recordWrite(performance.now()); // Streamlit has added the entry.
    if (isAtUrl ? mode === "force_push" && isUnchanged : mode !== "replace") this.write("pushState", state, path);
    else if (!isAtUrl || JSON.stringify(state) !== JSON.stringify(history.state)) {
      this.write("replaceState", state, path);
    }
    const hasMoved = !hasSameUrl(readLocation(), current);
    if (hasMoved) this.notifyStreamlit();
    return hasMoved;
  }

  /** Make Streamlit run the page at the current location, as it does after Back. */
  notifyStreamlit(): void {
    dispatchEvent(new PopStateEvent("popstate", { state: this }));
  }

  private write(method: "pushState" | "replaceState", state: object, path: string): void {
    this.limiter.recordWrite(performance.now());
    try {
      history[method](state, "", path);
    } catch (error) {
      // Requests carry `route`, so the page still works, and the next commit corrects the location.
      console.warn(error);
    }
  }
}
