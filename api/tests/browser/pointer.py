"""A player who knows no rules, reads only the page, and uses only a finger or a mouse."""

from playwright.sync_api import expect

MOST_TOUCHES = 6


class Player:
    def __init__(self, page, link, is_phone):
        self.page, self.is_phone = page, is_phone
        page.goto(link)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("#play[aria-busy=false]")

    def press(self, control):
        control.tap() if self.is_phone else control.click()
        self.settle()

    def touch(self, shape):
        """Pans to something on the board as a swipe would, and touches the screen there."""
        x, y = shape.evaluate("""(shape) => {
            shape.scrollIntoView({block: "center", inline: "center"});
            const box = shape.getBoundingClientRect();
            return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(
                () => done([box.x + box.width / 2, box.y + box.height / 2]))));
        }""")
        (self.page.touchscreen.tap if self.is_phone else self.page.mouse.click)(x, y)
        self.settle()

    def draft(self):
        return self.page.locator("#draft").input_value()

    def is_due(self):
        return self.page.locator("#due").count() > 0

    def finish_form(self):
        """Touches what is lit, or else adds the first form, with more of something if it asks for that."""
        before, page = self.draft(), self.page
        for attempt in range(MOST_TOUCHES):
            lit, form = page.locator("#marks .lit"), page.locator("#selection form").first
            if self.draft() != before or not form.count():
                break
            if lit.count() > attempt:
                self.touch(lit.nth(attempt))
                continue
            if not form.is_visible():
                self.press(page.locator("#selection summary").first)
            more = form.locator("[aria-label^=More]:visible, [aria-pressed=false]:visible")
            if attempt and more.count():
                self.press(more.first)
            self.press(form.locator("> button"))
        return self.draft() != before

    def order_by_touch(self):
        """Gives an order for something that has a ring around it, if anything has."""
        card, ringed = self.page.locator("#hand .ready"), self.page.locator("#marks .ready")
        if ringed.count():
            self.touch(ringed.last)
        elif card.count():
            self.press(card.first)
        else:
            return False
        if not self.page.locator("#selection form").count():
            self.press(self.page.locator("#selection .stack-list button").first)
        return self.finish_form()

    def order_from_list(self, button):
        before = self.draft()
        if not button.is_visible():
            self.press(self.page.locator("#due details:not([open]) > summary").last)
        self.press(button)
        return self.draft() != before or self.finish_form()

    def send(self):
        """A draft is checked up to its first die. What the dice then make illegal stays in it, and is undone."""
        page, drafted = self.page, self.draft()
        self.press(page.get_by_role("button", name="Send orders"))
        expect(page.locator("#orders .answer .note.good").first).to_be_attached()
        expect(page.locator("#draft")).not_to_have_value(drafted)
        self.settle()
        if left := self.draft().splitlines():
            print(f"  refused after the dice: {page.locator('#orders .answer .note.bad').inner_text()}")
            for _ in left:
                self.press(page.get_by_role("button", name="Undo"))
        expect(page.locator("#draft")).to_have_value("")
