"""What sites call the links that act, in the large languages of the web.

Each is a regular expression for text in lower case, in which accents are dropped and words are joined by "-".
"""

import re
import unicodedata

_WORD_GAP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|[\s_+-]+")  # deleteItem is two words
_ACCENT = re.compile("[\u0300-\u036f]")

LOG_OUT = (
    "(?:log|sign)-?(?:me-)?(?:out|off)|abmelden|ausloggen|uitloggen|afmelden|logg?a?-?u[td]|(?:se-|me-)?deconnecter"
    "|deconnexion|cerrar-?sesion|desconectar|(?:terminar|encerrar)-sessao|disconnetti|wyloguj(?:-sie)?|odhlasit"
    "|c[iı]k[iı]s-yap|oturumu-kapat|[dđ]ang-xuat|выити|ログアウト|サインアウト|退出登录|注销|登出|로그아웃|تسجيل-الخروج"
)
# These log out when they stand alone, and mean other things in a phrase.
EXIT = "salir|sair|esci|c[iı]k[iı]s|keluar|выход|vyhod|退出|خروج"
ERASE = (
    "delete|remove|destroy|trash|unsubscribe|deactivate|revoke|erase"
    "|loe?schen|entfernen|deaktivieren|abbestellen|supprimer|effacer|desactiver|desinscrire|desabonner"
    "|eliminar|borrar|desactivar|excluir|apagar|remover|deletar|desativar|elimina|cancella|rimuovi"
    "|verwijder(?:en)?|usun|smazat|radera|sil|hapus|xoa|удалить|видалити|отписаться|udalit|حذف|हटाएं"
)
# Pages are often about these, so they count only where they have something to act on.
CHANGE = (
    "del|cancel|ban|unban|suspend|disable|purge|(?:un)?approve|reject|unpublish|unfollow|refund|terminate"
    "|stornieren|kue?ndigen|sperren|annuler|resilier|bannir|cancelar|anular|bloquear|annulla|annuleren|opzeggen"
    "|anuluj|iptal|batalkan|отменить|заблокировать|キャンセル|取消|취소|الغاء"
)
# Chinese, Japanese and Korean join the verb to its object.
ERASE_UNSPACED = "削除|退会|解約|删除|刪除|移除|삭제|탈퇴"


def plain(text: str) -> str:
    """The form that the words above are in.

    >>> plain("Beitrag löschen"), plain("/deleteItem_2")
    ('beitrag-loschen', '/delete-item-2')
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return _WORD_GAP.sub("-", text).lower()
