"""Payment providers' libraries: the calls and components with which money moves."""

from edge_sync.plugins.plugin import Plugin

PLUGIN = Plugin(
    payments={
        "stripe": "paymentIntents charges checkout subscriptions refunds transfers payouts",
        "@stripe/stripe-js": "confirmPayment confirmCardPayment redirectToCheckout",
        "@stripe/react-stripe-js": "confirmPayment confirmCardPayment ExpressCheckoutElement",
        "@paypal/react-paypal-js": "PayPalButtons",
        "razorpay": "orders payments subscriptions",
        "braintree": "transaction subscription",
    }
)
