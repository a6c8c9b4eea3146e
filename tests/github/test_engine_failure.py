from tests.github.test_steps import OURS, TOOL, change_behaviour, proposed, rename
from tests.model_server import edit, fail, finish


def test_the_repairs_are_proposed_though_the_engine_fails(pull, model):
    rename(pull.author)
    pull.author.write({"src/store/tax.ts": "export const rate = 0.2;\n"})
    job = pull.push().run(env=model.script(fail(400)).env())
    assert (job.code, proposed(pull)) == (2, [TOOL])
    assert "The run failed" in pull.github.comments[0]["body"]


def test_repairs_alone_do_not_replace_an_agents_proposal(pull, model):
    change_behaviour(pull.author)
    model.script(edit(TOOL, "Returns the cart.", "At most nine."), finish(), fail(400))
    pull.push().run(env=model.env())
    tip = pull.github.tip(OURS)
    pull.author.replace("src/store/orders.ts", "listOrders", "allOrders")
    job = pull.push().run(env=model.env())
    assert "the repairs that need no model would change" in job.report["failure"]
    assert (job.code, pull.github.tip(OURS)) == (2, tip)
