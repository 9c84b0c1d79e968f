"""What a page is to the site's owner."""

from enum import StrEnum


class Kind(StrEnum):
    CONTENT = "content"  # what the site is made of, and the hubs and categories that organise it
    ARCHIVE = "archive"  # a secondary list: by tag, author or date
    PAGINATION = "pagination"  # a later page of any list
    VARIANT = "variant"  # another view of a page: a reply copy, a sort order, an old revision
    UTILITY = "utility"  # log-in, forms, search, basket, edit, history


# What people see, in every output, for a page that is not content.
KIND_NOUNS = {
    Kind.ARCHIVE: "archive",
    Kind.PAGINATION: "paginated page",
    Kind.VARIANT: "URL variant",
    Kind.UTILITY: "utility page",
}
