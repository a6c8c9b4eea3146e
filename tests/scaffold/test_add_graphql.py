"""GraphQL operations, from what `suggest` lists to the call that `add` writes."""

import pytest

import edge_sync
from edge_sync.errors import EdgeError
from tests.scaffold.test_add_kinds import added, app_with, inputs

APOLLO = "react @apollo/client"
DOCUMENTS = """
    import { gql } from '@apollo/client';
    export const NOTES = gql`
      # mutation Old($gone: ID)
      query Notes($first: Int = 10, $tags: [String!]!) { notes(first: $first, tags: $tags) { id } }
    `;
    export const SAVE = gql(`mutation Save($note: NoteInput!) { saveNote(note: $note) { id } }`);
    export const DROP = gql`mutation ($id: ID!) { done: deleteNote(id: $id) }`;
    export const ENTER = gql`mutation Enter($password: String!) { enter(password: $password) }`;
    export const UNUSED = gql`{ stats { count } }`;
"""
PAGE = """
    import { gql, useMutation, useQuery } from '@apollo/client';
    import { DROP, ENTER, NOTES, SAVE } from './documents';
    const PIN = gql`
      mutation Pin($id: ID!) { # for now
        pin(id: $id, at: "#1") }
    `;
    const STAR = gql`mutation Star { star { ...Parts } } ${PARTS}`;
    export function Page() {
      const { data } = useQuery(NOTES);
      const [save] = useMutation(SAVE);
      const [drop] = useMutation(DROP);
      const [enter] = useMutation(ENTER);
      const [pin] = useMutation(PIN);
      return <p>{data}
        <a onClick={() => save()} /><a onClick={drop} /><a onClick={enter} /><a onClick={pin} />
      </p>;
    }
"""
SCHEMA = '''
    enum Color { RED "the sky: blue" BLUE }
    input NoteInput {
      """
      Shown: as it is
      """
      text: String!
      color: Color @deprecated(reason: "no")
    }
'''
FILES = {"src/documents.js": DOCUMENTS, "src/Page.jsx": PAGE, "schema.graphql": SCHEMA}


def listed(app):
    return {one.symbol: one.level for one in edge_sync.suggest(app.root).operations}


def test_the_documents_that_the_ui_sends_are_listed_less_signing_in(repo):
    found = listed(app_with(repo, APOLLO, FILES))
    assert found == {"NOTES": "read", "SAVE": "reversible", "DROP": "confirm", "PIN": "reversible"}


def test_variables_are_the_inputs_with_types_from_the_schema(repo):
    app = app_with(repo, APOLLO, FILES)
    query = added(app, "src/documents.js:NOTES")
    assert query.tool["inputSchema"]["required"] == ["tags"]
    assert inputs(query) == {
        "first": {"type": "number"},
        "tags": {"type": "array", "items": {"type": "string"}},
    }
    mutation = added(app, "src/documents.js:SAVE")
    assert inputs(mutation)["note"]["properties"] == {
        "text": {"type": "string"},
        "color": {"type": "string", "enum": ["RED", "BLUE"]},
    }
    assert "mutation: SAVE, variables: input, refetchQueries: 'active'" in mutation.source


def test_a_document_that_is_not_exported_is_copied_and_then_counts_as_covered(repo):
    app = app_with(repo, APOLLO, FILES)
    copy = """gql('mutation Pin($id: ID!) { pin(id: $id, at: "#1") }')"""
    assert copy in added(app, "src/Page.jsx:PIN").source
    added(app, "src/documents.js:NOTES")
    assert listed(app).keys() == {"SAVE", "DROP"}
    with pytest.raises(EdgeError, match="has fragments and is not exported"):
        edge_sync.add_tool("src/Page.jsx:STAR", app.root)


def test_generated_hooks_and_types_are_followed(repo):
    generated = """
        import * as Apollo from '@apollo/client';
        export type TagInput = { name: string };
        export const TagDocument = Apollo.gql`mutation Tag($tag: TagInput!) { tag(tag: $tag) }`;
        export const TagsDocument = Apollo.gql`query Tags { tags }`;
        export function useTagMutation(options) { return Apollo.useMutation(TagDocument, options); }
        export function useTagsQuery(options) { return Apollo.useQuery(TagsDocument, options); }
    """
    page = """
        import { useTagMutation, useTagsQuery } from './generated';
        export function Page() {
          const { data } = useTagsQuery();
          const [tag] = useTagMutation();
          return <a onClick={() => tag()}>{data}</a>;
        }
    """
    app = app_with(repo, APOLLO, {"src/generated.ts": generated, "src/Page.tsx": page})
    assert listed(app) == {"TagDocument": "reversible", "TagsDocument": "read"}
    found = inputs(added(app, "src/generated.ts:TagDocument"))
    assert found["tag"]["properties"] == {"name": {"type": "string"}}


def test_urql_runs_a_plain_text_on_the_exported_client(repo):
    client = "import { Client } from 'urql';\nexport const api = new Client({ url: '/graphql' });"
    page = """
        import { useQuery } from 'urql';
        const Notes = `query { notes { id } }`;
        export const Page = () => <p>{useQuery({ query: Notes })[0].data}</p>;
    """
    app = app_with(repo, "react urql", {"src/api.js": client, "src/Page.jsx": page})
    assert listed(app) == {"Notes": "read"}
    result = added(app, "src/Page.jsx:Notes")
    assert "api.query('query { notes { id } }', {}" in result.source
    assert result.steps == ()
