from tests.github.test_steps import TOOL, proposed, rename


def test_a_branch_named_edge_mcp_blocks_no_proposal_and_its_deletion_opens_no_second(pull):
    rename(pull.author)
    pull.push().remote.git("branch", "edge-mcp", "main")
    url = pull.run().outputs["pr-url"]
    assert url and proposed(pull, "edge-mcp-pr-7") == [TOOL]

    pull.remote.git("branch", "-D", "edge-mcp")
    assert pull.run().outputs["pr-url"] == url
    assert len(pull.github.pulls) == 1


def test_a_proposal_of_that_name_is_skipped(open_pull, shop):
    job = open_pull(shop, branch="edge-mcp-pr-3").push().run()
    assert "edge-mcp's own" in job.summary
