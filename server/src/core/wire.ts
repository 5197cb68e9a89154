/** One of client-node's models as the JSON that the API server sends, in which a time is a string. */
export type Wire<Model> = Model extends Date
  ? string
  : Model extends object
    ? { [Key in keyof Model]: Wire<Model[Key]> }
    : Model;
