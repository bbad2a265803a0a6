"""Business goals, each of which one metric measures, in several settings."""

from typing import Literal, NamedTuple

Business = Literal["claims", "lapse", "fraud", "readmission"]
MetricName = Literal["auc", "top-k", "sensitivity", "specificity", "precision", "accuracy"]


class Metric(NamedTuple):
    """`measures` follows "It measures"; `blind_spot` is a whole sentence."""

    title: str
    need: Literal["ranking", "labels"]
    measures: str
    blind_spot: str


METRICS: dict[MetricName, Metric] = {
    "auc": Metric(
        "AUC",
        "ranking",
        "how often a positive is ranked above a negative, over the whole list",
        "It does not say how good the very top of the list is.",
    ),
    "top-k": Metric(
        "precision in the top $k$",
        "ranking",
        "the share of positives among a fixed number of the highest scores",
        "It ignores the order of everything below those places.",
    ),
    "sensitivity": Metric(
        "sensitivity at the cutoff",
        "labels",
        "the share of the positives that reach the cutoff",
        "It ignores false alarms, so flagging everything would score perfectly.",
    ),
    "specificity": Metric(
        "specificity at the cutoff",
        "labels",
        "the share of the negatives that stay below the cutoff",
        "It ignores missed positives, so flagging nothing would score perfectly.",
    ),
    "precision": Metric(
        "precision at the cutoff",
        "labels",
        "the share of positives among all that reach the cutoff, however many they are",
        "It ignores missed positives, so flagging only the surest case could score perfectly.",
    ),
    "accuracy": Metric(
        "accuracy at the cutoff",
        "labels",
        "the share of all labels that are right, counting both kinds of error alike",
        "When positives are rare, flagging nothing scores well on it.",
    ),
}

# How a business acts on labels. A goal that needs a ranking describes its own way of working.
BY_LABELS: dict[Business, str] = {
    "claims": "Each claim is routed the moment that it is reported. Every flagged claim goes to a "
    "senior adjuster, however many there are, and no other claim does.",
    "lapse": "Each renewal notice goes out automatically on its own date. It carries a discount "
    "if the policy is flagged, and there is no limit on the number of discounts.",
    "fraud": "Each invoice must be paid or held within seconds of arriving. Every flagged invoice "
    "is held, and all others are paid.",
    "readmission": "The ward decides as each patient leaves. Every flagged discharge gets a visit "
    "from an agency nurse, and the agency can take any number.",
}

GOALS: dict[Business, dict[MetricName, str]] = {
    "claims": {
        "auc": "Senior adjusters take claims from one queue, highest score first, and how far "
        "they get varies widely. Wherever they stop, complex claims should have come up before "
        "simple ones.",
        "top-k": "The senior adjusters take exactly {k} claims from each batch, those with the "
        "highest scores. As many of those as possible should be claims that become complex.",
        "sensitivity": "A complex claim left with a junior is very costly, while a wasted referral "
        "matters little. The director asks how many of every 100 complex claims reach a senior.",
        "specificity": "A referral delays payment, and customers with simple claims complain. The "
        "director asks how many of every 100 simple claims avoid that delay.",
        "precision": "The senior adjusters say that their time is wasted. The director asks how "
        "many of every 100 claims that they receive do become complex.",
        "accuracy": "A claim on the wrong desk costs the same whichever desk it is. The director "
        "asks how many of every 100 claims go to the right one.",
    },
    "lapse": {
        "auc": "Each branch calls its customers from the highest score down, and some branches "
        "call a few while others call nearly all. Policies that would lapse should stand ahead "
        "of the others all the way down.",
        "top-k": "The budget pays for calls on exactly {k} policies in each batch, those with the "
        "highest scores. As few calls as possible should go to customers who would stay anyway.",
        "sensitivity": "A lost customer costs far more than a discount. The director asks what "
        "share of the customers who would lapse are offered one.",
        "specificity": "A discount is lost money if the customer would stay anyway. The director "
        "asks what share of those loyal customers are left on the full price.",
        "precision": "The finance team doubts that the discounts are well aimed. It asks what "
        "share of them go to customers who would lapse.",
        "accuracy": "A needless discount and a missed lapse cost about the same. The director asks "
        "what share of all notices carry the right offer.",
    },
    "fraud": {
        "auc": "Auditors work down the invoices from the highest score whenever they have spare "
        "time, which may be an hour or a month. At any depth, fraudulent invoices should come "
        "before honest ones.",
        "top-k": "The investigators open exactly {k} invoices from each batch, those with the "
        "highest scores. They are judged on how many of those prove fraudulent.",
        "sensitivity": "Money paid on a fraudulent invoice is never recovered. The board asks what "
        "share of the fraudulent invoices are stopped.",
        "specificity": "Honest garages threaten to leave if their money is held up. The board asks "
        "what share of the honest invoices are paid at once.",
        "precision": "Each hold starts a formal inquiry, which must be justified. The board asks "
        "how likely a held invoice is to prove fraudulent.",
        "accuracy": "Holding an honest invoice costs as much as paying a fraudulent one. The board "
        "asks what share of all invoices are handled rightly.",
    },
    "readmission": {
        "auc": "Nurses telephone patients from the highest score down until the shift ends, and "
        "nobody can say how far they will get. Any patient who would be readmitted should come "
        "before any who would not.",
        "top-k": "A home-care scheme has exactly {k} places for each batch of discharges, and they "
        "go to the highest scores. The places should go to patients who would be readmitted.",
        "sensitivity": "A visit is cheap, and a missed relapse is dangerous. The medical director "
        "asks what share of the patients who would be readmitted get a visit.",
        "specificity": "Patients who are recovering well dislike the visits. The medical director "
        "asks what share of those who would not be readmitted are left in peace.",
        "precision": "The health plan pays for each visit. It asks what share of the visits go to "
        "patients who would be readmitted.",
        "accuracy": "The health plan charges the same penalty for a needless visit as for a missed "
        "one. It asks what share of all the decisions are right.",
    },
}
