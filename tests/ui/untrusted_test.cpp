#include "tests/support/check.h"
#include "tests/support/desk_reader.h"

#include <QDesktopServices>
#include <QFile>
#include <QImage>
#include <QTcpServer>
#include <QTcpSocket>
#include <QWebEngineView>

#include <fmt/format.h>

using namespace kshelf;
using namespace kshelf::test;

/// What a hostile page can and cannot do in the real web engine.
class UntrustedTest final : public QObject {
    Q_OBJECT
public slots:
    void noteBrowser(const QUrl& url) { m_browsed << url.toString(); }

private slots:
    void init() {
        m_browsed.clear();
        m_connections = 0;
        QVERIFY(m_server.isListening() || m_server.listen(QHostAddress::LocalHost));
        m_server.disconnect();
        connect(&m_server, &QTcpServer::newConnection, this, [this] {
            ++m_connections;
            m_server.nextPendingConnection()->close();
        });
        QDesktopServices::setUrlHandler("http", this, "noteBrowser");
    }

    void cleanup() { QDesktopServices::unsetUrlHandler("http"); }

    void theListenerHearsAnOrdinaryWebView() {
        QWebEngineView ordinary;
        ordinary.load(QUrl(shown(address())));
        QTRY_VERIFY_WITH_TIMEOUT(m_connections > 0, 30'000);
    }

    void noScriptRunsAndNoRequestLeaves() {
        Desk desk;
        desk.write("kb/drawing.svg", fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">)"
                                                 R"(<script>fetch("{0}")</script><image href="{0}"/></svg>)",
                                                 address()));
        desk.write(
            "kb/hostile.md",
            fmt::format(
                "# Zebra crossing\n\n"
                "<script>document.title = 'ran'; fetch('{0}')</script>\n\n<script src='{0}'></script>\n\n"
                "<img src='x' onerror='document.title=1'> ![remote]({0}) ![drawing](drawing.svg)\n\n"
                "<iframe src='{0}'></iframe><link rel='preconnect' href='{0}'><object data='{0}'></object>\n\n"
                "<meta http-equiv='refresh' content='0;url={0}'><style>body {{ background: url({0}) }}</style>\n\n"
                "<p style='background:url({0})'>styled</p><video poster='{0}'></video>\n\n"
                "[script](javascript:document.title=1) <a href='{0}web' ping='{0}'>web</a> The end.\n",
                address()));
        desk.launch();
        readPage(desk, "Zebra crossing", "The end.");
        QCOMPARE(
            evaluate(
                desk,
                "document.body.querySelectorAll('script,iframe,link,object,meta,style,video,[style],[onerror],[ping]').length")
                .toInt(),
            0);
        QCOMPARE(evaluate(desk, "document.querySelector('img[alt=drawing]').naturalWidth").toInt(), 9);
        clickLink(desk, "script");
        QVERIFY(m_browsed.isEmpty());

        // Even markup that slipped past the filter would find scripts off and the network closed.
        evaluate(desk, shown(fmt::format("document.body.insertAdjacentHTML('beforeend', `<img id=late src='{0}' "
                                         "onerror='document.title=1'><iframe src='{0}'></iframe>`)",
                                         address())));
        QTRY_VERIFY(evaluate(desk, "document.getElementById('late').complete").toBool());
        clickLink(desk, "web");
        QTRY_COMPARE(m_browsed, QStringList(shown(address() + "web")));
        CHECK_TEXT(evaluate(desk, "document.title").toString(), "Zebra crossing");
        QCOMPARE(m_connections, 0);
    }

    void noFileOutsideIsServed() {
        Desk desk;
        QImage picture(7, 7, QImage::Format_RGB32);
        picture.fill(Qt::red);
        QVERIFY(picture.save(shown(desk.path("secret.png"))) && picture.save(shown(desk.path("kb/own.png"))));
        desk.write("secret.md", "# Classified\n");
        QVERIFY(QFile::link(shown(desk.path("secret.png")), shown(desk.path("kb/linked.png"))));
        QVERIFY(QFile::link(shown(desk.path("secret.md")), shown(desk.path("kb/linked.md"))));
        QVERIFY(QFile::link(shown(desk.path()), shown(desk.path("pypto-door"))));
        std::string page = "# Zebra crossing\n\n![own](own.png)\n\n";
        for (const std::string& way :
             Strings{"../secret", "%2e%2e/secret", "..%2fsecret", "%252e%252e/secret", "linked", "../pypto-door/secret",
                     desk.path("secret"), "file://" + desk.path("secret")})
            page += fmt::format("![picture]({0}.png) [page]({0}.md)\n\n", way);
        desk.write("kb/hostile.md", page + "The end.\n");
        desk.launch();
        readPage(desk, "Zebra crossing", "The end.");
        CHECK_TEXT(evaluate(desk, "[...document.images].map(each => each.alt + each.naturalWidth).join()").toString(),
                   "own7");
        QCOMPARE(evaluate(desk, "document.querySelectorAll('a.broken').length").toInt(), 8);

        evaluate(desk,
                 shown(fmt::format("document.body.insertAdjacentHTML('beforeend', `<img src='file://{0}'>"
                                   "<img src='../../secret.png'><img src='kshelf://page{0}'><img src='image/1'>`)",
                                   desk.path("secret.png"))));
        QTRY_VERIFY(evaluate(desk, "[...document.images].every(each => each.complete)").toBool());
        CHECK_TEXT(evaluate(desk, "[...document.images].map(each => each.naturalWidth).join()").toString(),
                   "7,0,0,0,0");
    }

private:
    std::string address() const { return fmt::format("http://127.0.0.1:{}/", m_server.serverPort()); }

    QTcpServer m_server;
    int m_connections = 0;
    QStringList m_browsed;
};

QTEST_MAIN(UntrustedTest)
#include "untrusted_test.moc"
