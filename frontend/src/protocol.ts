// Generated from the Python structs by scripts/generate_protocol.py. Run `make player` to update it.

export type PagePayload = {
  scene: Scene;
  chrome: PageChrome;
  nodes: Array<ExpressionNode>;
  can_preview: boolean;
};

export type Scene = {
  panels: Array<Panel>;
  layout: Layout;
  timeline: Timeline | null;
  runs: Array<RunValues>;
  controls: Array<Widget>;
  extra_controls: Array<Widget>;
  verdicts: Array<Widget>;
  preview_text: Text;
  readouts: Array<Widget>;
  notes: Array<string>;
  article: Array<Widget>;
  gestures: Gestures;
  allows_preview: boolean;
  course: CourseScreen | null;
};

export type Panel = Chart | Surface | Card;

export type Chart = {
  kind: "chart";
  x: Axis;
  y: Axis;
  marks: Array<Mark>;
  description: string;
  has_equal_scale: boolean;
  zoom_centre: [number, number] | null;
  click_action: string;
  hint: string;
  hover_text: Text;
  title: Text;
  color: string;
  controls: Array<Widget>;
};

export type Axis = {
  label: string;
  low: Value;
  high: Value;
  scale: "linear" | "log" | "count";
};

export type Value = number | NodeReference | null;

export type NodeReference = {
  node: number;
};

export type Mark = Points | Curve | Contours | Line | Path | Arrow | Dot;

export type Points = {
  kind: "points";
  x: Coordinates;
  y: Coordinates;
  size: number;
  label: Text;
  color: string;
  width: number;
  dash: Dash;
  shape: Shape;
  visibility: Value;
};

export type Coordinates = Array<number> | Array<Value>;

export type Text = string | Array<string | NumberSlot | TextBranch>;

export type NumberSlot = {
  kind: "number";
  value: Value;
  digits: number;
  parenthesizes_negative: boolean;
  hand_calculated: Value | null;
};

export type TextBranch = {
  kind: "branch";
  index: Value;
  options: Array<Text>;
};

export type Dash = "solid" | "dash" | "dot" | "long" | "mixed";

export type Shape = "circle" | "square" | "diamond" | "star" | "ring";

export type Curve = {
  kind: "curve";
  x: Coordinates;
  y: Coordinates;
  fill: number;
  label: Text;
  color: string;
  width: number;
  dash: Dash;
  shape: Shape;
  visibility: Value;
};

export type Contours = {
  kind: "contours";
  centre: Theta;
  first_axis: Theta;
  second_axis: Theta;
  radii: Array<number>;
  labels: Array<string>;
  label: Text;
  color: string;
  width: number;
  dash: Dash;
  shape: Shape;
  visibility: Value;
};

export type Theta = [number, number];

export type Line = {
  kind: "line";
  intercept: Value;
  slope: Value;
  error_style: "" | "segments" | "squares";
  error_count: number;
  error_label: string;
  action: string;
  label: Text;
  color: string;
  width: number;
  dash: Dash;
  shape: Shape;
  visibility: Value;
};

export type Path = {
  kind: "path";
  x: Value;
  y: Value;
  has_step_markers: boolean;
  is_label_at_head: boolean;
  theta_and_cost: [Value, Value, Value] | null;
  label: Text;
  color: string;
  width: number;
  dash: Dash;
  shape: Shape;
  visibility: Value;
};

export type Arrow = {
  kind: "arrow";
  x0: Value;
  y0: Value;
  x: Value;
  y: Value;
  has_arrowhead: boolean;
  label: Text;
  color: string;
  width: number;
  dash: Dash;
  shape: Shape;
  visibility: Value;
};

export type Dot = {
  kind: "dot";
  x: Value;
  y: Value;
  size: number;
  label: Text;
  color: string;
  width: number;
  dash: Dash;
  shape: Shape;
  visibility: Value;
  action: string;
  drag_axes: DragAxes;
  accessible_name: string;
};

export type DragAxes = "x" | "y" | "xy";

export type Widget = Paragraph | Heading | Equation | Code | Table | Group | Disclosure | Link | TextField | Slider | SegmentedControl | Select | Toggle | Button | FileInput;

export type Paragraph = {
  kind: "paragraph";
  text: Text;
  tone: Text;
};

export type Heading = {
  kind: "heading";
  text: Text;
};

export type Equation = {
  kind: "equation";
  text: MathText;
};

export type MathText = {
  lines: Array<Array<MathNode>>;
};

export type MathNode = {
  tag: MathTag;
  children?: Array<MathNode>;
  text?: Text;
  attributes?: { [key: string]: string };
};

export type MathTag = "math" | "mrow" | "mi" | "mn" | "mo" | "mtext" | "mfrac" | "msub" | "msup" | "mover" | "munderover";

export type Code = {
  kind: "code";
  text: string;
  is_copyable: boolean;
};

export type Table = {
  kind: "table";
  header: Array<Text | Widget>;
  rows: Array<Row>;
  accessible_name: string;
  style: "numbers" | "words" | "listing" | "steps";
  highlighted_columns: Array<number>;
};

export type Row = {
  cells: Array<Text | Widget>;
  tone: Text;
  point: [number, number] | null;
  action: string;
  value: ActionValue;
  first_cell_span: number;
};

export type ActionValue = string | number | null;

export type Group = {
  kind: "group";
  children: Array<Widget>;
  style: "row" | "line" | "stack" | "status" | "columns" | "fields";
  rejected_field_text: string;
};

export type Disclosure = {
  kind: "disclosure";
  label: string;
  children: Array<Widget>;
  is_menu: boolean;
};

export type Link = {
  kind: "link";
  label: string;
  page: string;
  view: string;
  is_current: boolean;
};

export type TextField = {
  kind: "text_field";
  action: string;
  label: string;
  value: string;
  character_width: number;
  line_count: number;
  prefix: string;
  placeholder: string;
  is_label_hidden: boolean;
  requires_positive: boolean;
  submit_action: string;
  is_cleared_on_submit: boolean;
};

export type Slider = {
  kind: "slider";
  action: string;
  label: string;
  value: number;
  low: number;
  high: number;
  is_logarithmic: boolean;
  stable_ranges: Array<[number, number]>;
  note: string;
};

export type SegmentedControl = {
  kind: "segmented_control";
  action: string;
  label: string;
  value: string;
  options: { [key: string]: string };
};

export type Select = {
  kind: "select";
  action: string;
  label: string;
  value: string;
  options: Array<[string, string]>;
  is_label_hidden: boolean;
};

export type Toggle = {
  kind: "toggle";
  action: string;
  label: string;
  value: boolean;
  states: [string, string];
};

export type Button = {
  kind: "button";
  action: string;
  label: string;
  value: ActionValue;
  is_enabled: boolean;
  is_primary: boolean;
  is_repeatable: boolean;
  value_field: string;
};

export type FileInput = {
  kind: "file_input";
  action: string;
  label: string;
};

export type Surface = {
  kind: "surface";
  axes: [Axis, Axis, Axis];
  mesh: Array<Array<[number, number, number]>>;
  yaw: number;
  path: [Value, Value, Value];
  path_color: string;
  description: string;
  hint: string;
  title: Text;
  color: string;
  controls: Array<Widget>;
};

export type Card = {
  kind: "card";
  children: Array<Widget>;
  title: Text;
  color: string;
  controls: Array<Widget>;
};

export type Layout = {
  wide: string;
  phone: string;
  projector: string;
};

export type Timeline = {
  ticks: Array<number>;
  ticks_per_step: number;
  unit: string;
  playback_rate: [number, number];
  opens_at_end: boolean;
};

export type RunValues = {
  name: string;
  theta0: Value;
  theta1: Value;
  cost: Value;
};

export type Gestures = { [key: string]: { [key: string]: Value } };

export type CourseScreen = {
  id: string;
  title: string;
  body: Array<Widget>;
  task: Task | null;
  glossary: Array<GlossaryEntry>;
  formula_symbols: string;
  outline: Array<CoursePart>;
  first_quiz_id: string;
  previous_id: string;
  next_id: string;
  tools: Array<Widget>;
  quiz: CourseQuiz | null;
};

export type Task = NumberTask | MoveTask;

export type NumberTask = {
  kind: "number";
  prompt: string;
  hint: string;
  label: string;
  correct: AnswerRange;
  mistakes: Array<AnswerRange>;
  working: Array<string>;
};

export type AnswerRange = {
  low: number;
  high: number;
  response: string;
};

export type MoveTask = {
  kind: "move";
  prompt: string;
  hint: string;
  is_goal_met: Value;
  feedback: Text;
  conclusion: Text;
  solution: { [key: string]: number };
};

export type GlossaryEntry = {
  id: string;
  pattern: string;
  definition: string;
  screen_id: string;
};

export type CoursePart = {
  title: string;
  screens: Array<ScreenLink>;
};

export type ScreenLink = {
  id: string;
  title: string;
};

export type CourseQuiz = {
  items: Array<QuizItem>;
  pass_count: number;
  next_quiz_ids: Array<string>;
};

export type QuizItem = {
  id: string;
  review_id: string;
};

export type PageChrome = {
  title: string;
  view_id: string;
  run_id: string;
  idea: string;
  formula: MathText | null;
  is_presenting: boolean;
  initial_tick: number | null;
  quiz: Quiz | null;
  lecture_progress: LectureProgress | null;
  share_link: ShareLink;
  view_links: Array<Widget>;
  tools: Array<Widget>;
  notices: Array<Widget>;
};

export type Quiz = {
  prompt: string;
  choices: Array<string>;
  correct_index: number | null;
  explanation: string;
};

export type LectureProgress = {
  id: string;
  number: number;
  titles: Array<string>;
};

export type ShareLink = {
  query: string;
  query_with_points: string;
  note: string;
};

export type ExpressionNode = {
  op: Operation;
  args?: Array<number>;
  name?: string;
  precomputed?: number | Array<number | null> | string | null;
};

export type Operation = ElementwiseOperation | "constant" | "variable" | "opaque" | "precomputed" | "linear_recurrence" | "loop" | "loop_variable" | "component" | "first_minimum" | "last";

export type ElementwiseOperation = "add" | "subtract" | "multiply" | "divide" | "power" | "abs" | "min" | "max" | "hypot" | "atan2" | "floor" | "less" | "where" | "round_significant" | "take" | "equal" | "sign" | "sqrt" | "exp" | "log" | "log2" | "log10" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh";

export type Request = {
  id: string;
  command: AnyCommand;
  route: Route;
  tick: number;
  storage: StorageState;
  join_url: string;
};

export type AnyCommand = OpenPage | SeekTick | Navigate | SetSettings | RunAction | SendChunk | RenewClass | FollowClass;

export type OpenPage = {
  kind: "open";
};

export type SeekTick = {
  kind: "seek";
  tick: number;
};

export type Navigate = {
  kind: "navigate";
  page: string;
  view: string;
};

export type SetSettings = {
  kind: "set";
  values: { [key: string]: number | string | null };
  is_final: boolean;
};

export type RunAction = {
  kind: "action";
  action: string;
  value: number | string | [number, number] | null;
  is_final: boolean;
};

export type SendChunk = {
  kind: "chunk";
  action: string;
  name: string;
  size: number;
  offset: number;
  content: string;
};

export type RenewClass = {
  kind: "renew";
};

export type FollowClass = {
  kind: "follow";
  code: string;
  token: string;
  page_id: string;
  response: StudentResponse | null;
};

export type StudentResponse = {
  round_id: string;
  choice: number | null;
  values: Array<string>;
};

export type Route = {
  page: string;
  query: string;
  typed_keys: Array<string> | null;
  data_digest: string;
};

export type StorageState = {
  digests: { [key: string]: string };
  texts: { [key: string]: string };
  unsaved_keys: Array<string>;
};

export type Message = Response | RunNotice;

export type Response = {
  kind: "response";
  request_id: string;
  result: Result;
  storage_updates: { [key: string]: [string, string] };
};

export type Result = PageResult | RenewResult | FollowResult | FileResult | LinkResult | PlotlyResult | ChunkAccepted | UploadDeferred | MissingEntries | Failure;

export type PageResult = {
  kind: "page";
  payload: PagePayload;
  route: Route;
  links: Array<Route>;
  history: HistoryMode;
  restarts_playback: boolean;
  status_message: string;
  error: string;
  rejected_action: string;
  live: LecturerState | null;
};

export type HistoryMode = "keep" | "replace" | "push" | "force_push";

export type LecturerState = {
  invitation: Invitation;
  is_presenting_class: boolean;
  counts: ClassCounts;
  poll: PollState | null;
  can_vote_again: boolean;
  class_runs_label: string;
};

export type Invitation = {
  code: string;
  address: string;
  qr_path: string;
  qr_size: number;
  warning: string;
  command: string;
};

export type ClassCounts = {
  kind: "class_counts";
  round_id: string;
  student_count: number;
  response_count: number;
  value_count: number;
};

export type PollState = {
  round_id: string;
  round_number: number;
  phase: PollPhase;
  form: ValueForm | null;
  choice_counts: Array<Array<number>>;
  causes: Array<HistogramRow>;
  final_counts: [number, number] | null;
  answer_causes: { [key: string]: string };
};

export type PollPhase = "asking" | "results" | "revealed" | "class_runs";

export type ValueForm = {
  instruction: string;
  button_label: string;
  fields: Array<ValueField>;
  count_label: string;
};

export type ValueField = {
  key: string;
  label: string;
  default: number | null;
};

export type HistogramRow = {
  label: string;
  counts: Array<number>;
};

export type RenewResult = {
  kind: "renew";
  live: LecturerState | null;
};

export type FollowResult = {
  kind: "follow";
  update: StudentUpdate | null;
  error: string;
};

export type StudentUpdate = {
  kind: "student_update";
  epoch: string;
  version: number;
  page_id: string;
  page: PagePayload | null;
  poll: PollState | null;
  is_ended: boolean;
};

export type FileResult = {
  kind: "file";
  file: Download;
};

export type Download = {
  name: string;
  mime: string;
  content: string;
  continuation: string;
};

export type LinkResult = {
  kind: "link";
  link: SharedLink;
};

export type SharedLink = {
  page: string;
  query: string;
  note: string;
};

export type PlotlyResult = {
  kind: "plotly";
  route: Route;
  tick: number;
  player_state: PlayerState;
};

export type PlayerState = {
  is_answered: boolean;
  theme: "light" | "dark";
  is_narrow: boolean;
};

export type ChunkAccepted = {
  kind: "chunk_accepted";
  http_token: string;
};

export type UploadDeferred = {
  kind: "upload_deferred";
};

export type MissingEntries = {
  kind: "missing_entries";
  keys: Array<string>;
};

export type Failure = {
  kind: "failure";
  error: string;
};

export type RunNotice = {
  kind: "notice";
  id: string;
  page: string;
  result: PageResult | null;
  storage_digests: { [key: string]: string };
};
