from tests.rules.test_suggest import API, component, suggested


def test_what_a_providers_button_saves_needs_a_yes(repo):
    page = """
        import { PayPalButtons } from '@paypal/react-paypal-js';
        import { saveNote, unused } from './api';
        export const Pay = () => (
          <p><PayPalButtons onApprove={() => saveNote('paid')} /><a onClick={() => unused()} /></p>
        );
    """
    found = suggested(repo, {"src/api.js": API, "src/Pay.jsx": page})
    assert found == {"saveNote": "confirm", "unused": "reversible"}


def test_an_endpoint_that_charges_needs_a_yes_and_one_that_edits_a_customer_does_not(repo):
    server = """
        import express from 'express';
        import Stripe from 'stripe';
        const app = express(), stripe = new Stripe(process.env.KEY);
        app.put('/api/notes', async (req, res) => res.json(await stripe.charges.create(req.body)));
        app.put('/api/unused', async (req, res) => res.json(await stripe.customers.update('a')));
    """
    box = component("import { saveNote, unused } from './api';", "", "[saveNote('a'), unused()]")
    found = suggested(repo, {"server.js": server, "src/api.js": API, "src/Box.jsx": box})
    assert found == {"saveNote": "confirm", "unused": "reversible"}
