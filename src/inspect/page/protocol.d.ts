// What the methods of docs/inspector.md return.

interface Ref {
    id: number;
    name: string | null;
    dead?: true;
}

interface Label {
    type: number;
    name: string;
    target?: Ref;
}

interface Page<Item> {
    items: Item[];
    next: number | null;
}

type Value = boolean | number | string | Ref | null | Value[] | { [member: string]: Value };
type Path = (string | number)[];

interface Status {
    world: string;
    read_only: boolean;
    paused: boolean;
    frame: number;
    first: number;
    last: number;
    history: number;
    problem: string | null;
    /** Differs after a restart, and once a type has been registered or described further. */
    revision: string;
}

interface Member {
    name: string;
    kind: string;
    count: number;
    type: number;
}

interface Type extends Label {
    size: number;
    traits: string[];
    members: Member[];
    constants: string[];
}

interface Summary extends Ref {
    path: string | null;
    types: number[];
    has_children: boolean;
}

interface Component extends Label {
    value?: Value;
    base?: Ref;
    object?: Ref;
}

interface Sources extends Label {
    count: number;
    complete: boolean;
    entities: Ref[];
}

interface Entity extends Ref {
    ancestors: Ref[];
    components: Component[];
    left_out: number;
    sources: Sources[];
}

interface Cell {
    target?: Ref;
    owner?: Ref;
    value?: Value;
}

interface Matches extends Page<Ref & { vars: Ref[]; cells: (Cell | null)[] }> {
    count: number;
    complete: boolean;
    vars: string[];
    columns: (Label & { of?: string })[];
}

interface System {
    system: number;
    name: string | null;
    terms: string | null;
    phase: number;
    enabled: boolean;
    parallel: boolean;
    concurrent: boolean;
    interval: number;
    runs: number;
    group: number;
    times: number[];
}

interface Verdict {
    matches: boolean;
    text: string;
}

interface Memory {
    entities: number;
    tables: number;
    empty_tables: number;
    queries: number;
    bytes_used: number;
    bytes_reserved: number;
}

interface Rows {
    count: number;
    bytes: number;
    watched: boolean;
}

interface Usage extends Label {
    tables: number;
    pair_tables: number;
    values: Rows;
    pairs: Rows;
}

interface Table extends Rows {
    table: number;
    ids: Label[];
    left_out: number;
}

interface Difference {
    entity: Ref | null;
    type: string | null;
    target: Ref | null;
    member: string;
    text: string;
}

interface Results {
    status: Status;
    types: Page<Type>;
    children: Page<Summary>;
    search: Page<Summary>;
    entity: Entity;
    get: Value;
    query: Matches;
    systems: Page<System>;
    explain: Verdict;
    memory: Memory;
    usage: Page<Usage>;
    tables: Page<Table>;
    diff: Page<Difference> & { count: number };

    set: true;
    add: true;
    remove: true;
    rename: true;
    reparent: true;
    create: Ref;
    clone: Ref;
    destroy: true;
    enable: true;
    collect: true;
    pause: Status;
    resume: Status;
    step: true;
    goto: Status;
}
